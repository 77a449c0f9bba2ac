---
nodegate_delegate_to: localhost
