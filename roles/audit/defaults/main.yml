---
nodegate_delegate_to: localhost
nodegate_fail_on: error
