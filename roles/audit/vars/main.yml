---
nodegate_failing_severities:
  never: []
  error: [error]
  warning: [error, warning]
  info: [error, warning, info]
