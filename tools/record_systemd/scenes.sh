# Runs in the booted machine. Each scene starts a healthy host's units with one of them broken.
# The units stand to each other as OpenShift's do. systemd's words are real; the programs' own lines are made up.
units=/run/systemd/system

unit() { name=$1; shift; printf '%s\n' "$@" >"$units/$name"; }
change() { name=$1; shift; mkdir -p "$units/$name.d"; printf '%s\n' "$@" >"$units/$name.d/scene.conf"; }
program() { printf '#!/bin/sh\n%s\n' "$2" >"/usr/local/bin/$1"; chmod +x "/usr/local/bin/$1"; }

healthy_host() {
    rm -rf "$units"/*.d "$units"/*.mount
    serve='systemd-notify --ready; exec sleep inf'
    program kubelet "echo 'I0101 10:00:00.000000    1500 server.go:1256] \"Started kubelet\"'; $serve"
    program crio "echo 'time=\"2025-01-01 10:00:00\" level=info msg=\"Starting CRI-O\"'; $serve"
    program configure-ovs.sh 'echo "br-ex is up"'
    program node-ip 'echo "Chosen Node IP 192.0.2.7"'
    # Fails on many a healthy host.
    program dnf 'echo "Error: Failed to download metadata for repo baseos"; exit 1'
    unit dnf-makecache.service '[Unit]' 'Description=dnf makecache' \
        '[Service]' Type=oneshot ExecStart=/usr/local/bin/dnf
    unit nodeip-configuration.service '[Unit]' 'Description=Writes IP address configuration' \
        '[Service]' Type=oneshot ExecStart=/usr/local/bin/node-ip
    unit ovs-configuration.service '[Unit]' 'Description=Configures OVS' After=nodeip-configuration.service \
        '[Service]' Type=oneshot ExecStart=/usr/local/bin/configure-ovs.sh
    set_up='nodeip-configuration.service ovs-configuration.service'
    unit kubelet-dependencies.target '[Unit]' 'Description=Dependencies necessary to run kubelet' \
        "Requires=$set_up" "After=$set_up"
    unit crio.service '[Unit]' 'Description=Container Runtime Interface for OCI (CRI-O)' \
        Requires=kubelet-dependencies.target After=kubelet-dependencies.target \
        '[Service]' Type=notify NotifyAccess=all ExecStart=/usr/local/bin/crio TimeoutStartSec=0
    needed='crio.service kubelet-dependencies.target'
    unit kubelet.service '[Unit]' 'Description=Kubernetes Kubelet' "Requires=$needed" "After=$needed" \
        '[Service]' Type=notify NotifyAccess=all ExecStart=/usr/local/bin/kubelet Restart=always RestartSec=10
}

scene_healthy() { :; }

scene_set_up_failed() {
    program configure-ovs.sh 'echo "ERROR: Unable to find default gateway interface"; exit 1'
}

scene_set_up_hangs() {
    complaint='level=error msg=\"Failed to find a suitable node IP\"'
    program node-ip "while :; do echo \"$complaint\"; sleep 5; done"
}

scene_runtime_hits_its_start_limit() {
    program crio 'echo "level=fatal msg=\"validating runtime config: no such runtime: crun\""; exit 1'
    change crio.service '[Unit]' StartLimitIntervalSec=600 StartLimitBurst=3 '[Service]' Restart=on-failure
}

scene_runtime_times_out() {
    program crio 'exec sleep inf'
    change crio.service '[Service]' TimeoutStartSec=5
}

scene_mount_failed() {
    unit var-lib-containers.mount '[Mount]' What=/nowhere/containers Where=/var/lib/containers Type=ext4
    change crio.service '[Unit]' RequiresMountsFor=/var/lib/containers
}

scene_kubelet_loops() {
    program kubelet 'echo "E0101 10:00:00.000000    1500 run.go:74] \"command failed\" err=\"unknown flag: --network-plugin\""
exit 1'
}

scene_kubelet_is_missing() { rm /usr/local/bin/kubelet; }

scene_kubelet_lacks_its_environment() { change kubelet.service '[Service]' EnvironmentFile=/etc/kubernetes/kubelet-env; }

scene_kubelet_condition_fails() {
    program check-node 'exit 255'
    change kubelet.service '[Service]' ExecCondition=/usr/local/bin/check-node
}

for scene in $(sed -n 's/^scene_\([a-z_]*\)().*/\1/p' "$0"); do
    systemctl stop kubelet crio kubelet-dependencies.target ovs-configuration nodeip-configuration 2>/dev/null
    systemctl reset-failed
    healthy_host
    "scene_$scene"
    systemctl daemon-reload
    journalctl --quiet --rotate
    rm -f /*/log/journal/*/*@*.journal
    systemctl start --no-block dnf-makecache kubelet
    sleep 25
    sh /record/host.sh >"/record/out/$scene"
done
tar -cf /dev/nvme0n2 -C /record/out .
sync /dev/nvme0n2
systemctl poweroff --force --force
