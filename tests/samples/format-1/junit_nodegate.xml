<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="nodegate.node_gate" timestamp="2026-12-25T06:58:57" failures="3" skipped="0" tests="18" errors="0" time="8.001">
    <testcase classname="nodegate.quick" name="quick registered" time="0.206" />
    <testcase classname="nodegate.quick" name="quick live" time="0.264" />
    <testcase classname="nodegate.quick" name="quick ready" time="1.212" />
    <testcase classname="nodegate.quick" name="quick serving" time="0.513" />
    <testcase classname="nodegate.quick" name="quick network" time="2.284" />
    <testcase classname="nodegate.quick" name="quick machine_config" time="0.221" />
    <testcase classname="nodegate.quick" name="quick schedulable" time="1.220" />
    <testcase classname="nodegate.quick" name="quick operators" time="2.284" />
    <testcase classname="nodegate.quick" name="quick stable" time="3.284" />
    <testcase classname="nodegate.broken" name="broken registered" time="0.231" />
    <testcase classname="nodegate.broken" name="broken live" time="0.368" />
    <testcase classname="nodegate.broken" name="broken ready" time="0.415" />
    <testcase classname="nodegate.broken" name="broken serving" time="0.689" />
    <testcase classname="nodegate.broken" name="broken network" time="0.000">
      <failure message="pod-crash-looping: openshift-sdn/sdn-6w4qv, container sdn, 6 restarts: MTU of eth0 is too small">pod-crash-looping: openshift-sdn/sdn-6w4qv, container sdn, 6 restarts: MTU of eth0 is too small
Starting up
Reading the configuration
Waiting for caches to sync
F0101 00:00:01.000000 1 cmd.go:106] MTU of eth0 is too small
Shutting down
Next: oc logs -n openshift-sdn sdn-6w4qv -c sdn --previous</failure>
    </testcase>
    <testcase classname="nodegate.broken" name="broken machine_config" time="0.264" />
    <testcase classname="nodegate.broken" name="broken schedulable" time="0.468" />
    <testcase classname="nodegate.broken" name="broken operators" time="0.000">
      <failure message="operator-degraded: network: Degraded=True: DaemonSet &quot;openshift-sdn/sdn&quot; rollout is not making progress - pod sdn-6w4qv is in CrashLoopBackOff State">operator-degraded: network: Degraded=True: DaemonSet "openshift-sdn/sdn" rollout is not making progress - pod sdn-6w4qv is in CrashLoopBackOff State
Degraded=True: DaemonSet "openshift-sdn/sdn" rollout is not making progress - pod sdn-6w4qv is in CrashLoopBackOff State
Next: oc describe clusteroperator network

operator-progressing: network: Progressing=True: DaemonSet "openshift-sdn/sdn" is not available (awaiting 1 nodes)
Progressing=True: DaemonSet "openshift-sdn/sdn" is not available (awaiting 1 nodes)
Next: oc describe clusteroperator network</failure>
    </testcase>
    <testcase classname="nodegate.broken" name="broken stable" time="8.000">
      <failure message="broken: pod-crash-looping: openshift-sdn/sdn-6w4qv, container sdn, 6 restarts: MTU of eth0 is too small">pod-crash-looping: openshift-sdn/sdn-6w4qv, container sdn, 6 restarts: MTU of eth0 is too small
Starting up
Reading the configuration
Waiting for caches to sync
F0101 00:00:01.000000 1 cmd.go:106] MTU of eth0 is too small
Shutting down
Next: oc logs -n openshift-sdn sdn-6w4qv -c sdn --previous

operator-degraded: network: Degraded=True: DaemonSet "openshift-sdn/sdn" rollout is not making progress - pod sdn-6w4qv is in CrashLoopBackOff State
Degraded=True: DaemonSet "openshift-sdn/sdn" rollout is not making progress - pod sdn-6w4qv is in CrashLoopBackOff State
Next: oc describe clusteroperator network

operator-progressing: network: Progressing=True: DaemonSet "openshift-sdn/sdn" is not available (awaiting 1 nodes)
Progressing=True: DaemonSet "openshift-sdn/sdn" is not available (awaiting 1 nodes)
Next: oc describe clusteroperator network</failure>
    </testcase>
  </testsuite>
</testsuites>
