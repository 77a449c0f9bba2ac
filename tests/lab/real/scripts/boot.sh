# The first process of a node. It starts in the node's folder, in new namespaces, and reads NAME, PODS and PYTHON.
hostname "$NAME"
ip link set lo up

# Only the node's folder stays writable. The folders in it stand in for the machine's.
mount --bind "$PWD" "$PWD"
cd "$PWD"
mkdir -p etc/kubernetes/manifests etc/cni/net.d opt var/lib/kubelet var/log/journal
cp -L /etc/{passwd,group,os-release,ld.so.cache} etc
for folder in etc opt var/lib var/log; do mount --bind $folder /$folder; done
mount -t tmpfs -o mode=755 lab /run
mkdir /run/modules /run/cgroup
mount -o remount,bind,ro /

# /sys must show the node's own interfaces. The machine's cgroups are there to be read, not to be added to.
mount --rbind /sys/fs/cgroup /run/cgroup
mount -t sysfs lab /sys
mount --rbind /run/cgroup /sys/fs/cgroup
for folder in $(findmnt -Rnlo TARGET /run/cgroup); do
    mount -o remount,bind,ro "/sys/fs/cgroup${folder#/run/cgroup}"
    mount -o remount,bind,ro "$folder"
done

# These belong to the whole machine, and a kubelet that root started could set them. It finds them as it wants them.
pretend() { echo "$2" >"/run/${1##*/}"; mount --bind "/run/${1##*/}" "/proc/sys/$1"; }
pretend vm/overcommit_memory 1
pretend vm/panic_on_oom 0
pretend kernel/panic 10
pretend kernel/panic_on_oops 1
pretend kernel/keys/root_maxkeys 1000000
pretend kernel/keys/root_maxbytes 25000000
# The node has swap when a test says so, whatever the machine has.
head -n 1 /proc/swaps >/run/swaps
mount --bind /run/swaps /proc/swaps
mount --make-rshared /

echo 1 >/proc/sys/net/ipv4/ip_forward
iptables -t nat -A POSTROUTING -s "$PODS" ! -d "$PODS" -j MASQUERADE

systemd-journald &
until [ -S /run/systemd/journal/stdout ]; do kill -0 $!; sleep 0.05; done
journalctl --flush
as_unit() { "$PYTHON" -I -S "$(dirname "$0")/as_unit.py" "$@"; }

as_unit containerd containerd &
until [ -S /run/containerd/containerd.sock ]; do kill -0 $!; sleep 0.05; done
touch booted

# What kubeadm's systemd unit does.
until [ -e /var/lib/kubelet/kubeadm-flags.env ] && [ -e /var/lib/kubelet/config.yaml ]; do sleep 0.2; done
while :; do
    . /var/lib/kubelet/kubeadm-flags.env
    as_unit kubelet kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
        --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS ||
        echo $? >>/var/log/kubelet.exits
    sleep 10
done
