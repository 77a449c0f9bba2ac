import gc

# As a job does. The fake cluster's runs make many small objects and few cycles.
gc.set_threshold(50_000)
