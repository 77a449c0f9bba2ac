# Puts this host on the VXLAN overlay. Host N has the address 10.0.0.(10+N), and its pods have 10.128.N.0/24.
# Reads NODE_IP, PORT, MTU and LAST_HOST. Where CNI_FOLDER is set, it also writes the node's CNI file there.
own=$((${NODE_IP##*.} - 10))
mac() { printf '02:00:00:00:00:%02x' "$1"; }

if ! ip link show overlay >/dev/null 2>&1; then
    ip link add overlay address "$(mac $own)" mtu "$MTU" type vxlan id 1 local "$NODE_IP" dstport "$PORT" nolearning
fi
ip link set overlay up
ip address replace "10.128.$own.0/32" dev overlay
for ((host = 0; host <= LAST_HOST; host++)); do
    if ((host != own)); then
        ip neighbour replace "10.128.$host.0" lladdr "$(mac $host)" dev overlay
        bridge fdb replace "$(mac $host)" dev overlay dst "10.0.0.$((10 + host))"
        ip route replace "10.128.$host.0/24" via "10.128.$host.0" dev overlay onlink
    fi
done

if [ -n "$CNI_FOLDER" ]; then
    printf '{"cniVersion": "0.4.0", "name": "lab", "plugins": [{"type": "bridge", "mtu": %s, "isDefaultGateway": true,
        "hairpinMode": true, "ipam": {"type": "host-local", "subnet": "10.128.%s.0/24"}}]}\n' \
        "$MTU" $own >"$CNI_FOLDER/10-lab.conflist"
    echo "the overlay is up"
    exec sleep inf
fi
