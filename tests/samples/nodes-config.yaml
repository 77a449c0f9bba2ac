# For `oc adm node-image create`: a host on a bond with static addresses, and one that uses DHCP.
hosts:
  - hostname: w1
    rootDeviceHints:
      deviceName: /dev/sda
    interfaces:
      - {name: eno1, macAddress: "00:00:5e:00:53:01"}
      - {name: eno2, macAddress: "00:00:5e:00:53:02"}
    networkConfig:
      interfaces:
        - name: bond0
          type: bond
          state: up
          link-aggregation: {mode: active-backup, port: [eno1, eno2]}
          ipv4:
            enabled: true
            dhcp: false
            address:
              - {ip: 192.0.2.21, prefix-length: 24}
          ipv6:
            enabled: true
            address:
              - {ip: "2001:DB8:0::21", prefix-length: 64}
      dns-resolver:
        config:
          server: [192.0.2.1]
      routes:
        config:
          - {destination: 0.0.0.0/0, next-hop-address: 192.0.2.1, next-hop-interface: bond0}
  - hostname: w2
    interfaces:
      - {name: eno1, macAddress: "00:00:5e:00:53:03"}
