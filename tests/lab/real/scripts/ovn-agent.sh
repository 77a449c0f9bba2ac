# Writes the node's CNI file. Host N has the address 10.0.0.(10+N), and its pods have 10.128.N.0/24.
# Reads NODE_IP, MTU and CNI_FOLDER.
own=$((${NODE_IP##*.} - 10))
printf '{"cniVersion": "0.4.0", "name": "lab", "plugins": [{"type": "ovn-cni", "mtu": %s, "switch": "host%s",
    "ipam": {"type": "host-local", "subnet": "10.128.%s.0/24", "rangeStart": "10.128.%s.3"}}]}\n' \
    "$MTU" $own $own $own >"$CNI_FOLDER/10-lab.conflist"
echo "the overlay is up"
exec sleep inf
