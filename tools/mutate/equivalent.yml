# Mutants that survive because they change nothing, as `make mutate` prints them, each with the reason.
? "pkcs10.py: @lru_cache(maxsize=8192)  ->  @lru_cache(maxsize=8193)"
: A cache's size.
? "pkcs10.py: @lru_cache(maxsize=8192)  ->  @lru_cache(maxsize=8191)"
: A cache's size.
? "approver.py: by nodegate.scaleup, run {secrets.token_hex(4)}'  ->  by nodegate.scaleup, run {secrets.token_hex(5)}'"
: The length of a random word that only has to differ between runs.
? "approver.py: by nodegate.scaleup, run {secrets.token_hex(4)}'  ->  by nodegate.scaleup, run {secrets.token_hex(3)}'"
: The length of a random word that only has to differ between runs.
? "approver.py: self._attempts.values() if now < each.due < math.inf}  ->  self._attempts.values() if now <= each.due < math.inf}"
: A node whose retry is due this very millisecond is looked at once more, and the same requests are sent.
? "approver.py: now < each.due < math.inf}  ->  now < each.due <= math.inf}"
: An alarm at infinity never rings.
? "csr_policy.py: in csrs if csr.kind in open_kinds and (not csr.rejection)}  ->  in csrs if not csr.rejection}"
: It only saves work. Where no CSR of a kind is pending, no ruling reads a refusal.
? "budget.py: self._at = 0.0  ->  self._at = -1.0"
: No time is counted before the first signal, which sets it.
