---
nodegate_delegate_to: localhost
nodegate_host_diagnostics: true
