---
# Audits the cluster that it runs in, every night. The Job fails for as long as the audit does, and its log has the
# table. Build the image from execution-environment.yml, name it below, and run:
#   kubectl apply -f rbac/audit.yml -f deploy/audit-cronjob.yml
apiVersion: v1
kind: Namespace
metadata:
  name: nodegate
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: audit
  namespace: nodegate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: nodegate-nightly-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: nodegate-audit
subjects:
  - kind: ServiceAccount
    name: audit
    namespace: nodegate
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: audit-reports
  namespace: nodegate
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: audit
  namespace: nodegate
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0  # a second try would take the first for last night's baseline
      activeDeadlineSeconds: 900
      template:
        spec:
          serviceAccountName: audit
          restartPolicy: Never
          # Outside OpenShift, add `fsGroup: 1000`, so that the volume can be written.
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: audit
              image: registry.example.com/nodegate:latest
              workingDir: /reports
              # Not `command`: the image's entry point gives a name to the random user ID that OpenShift assigns.
              args:
                - sh
                - -c
                - |
                  find . -maxdepth 1 -name '*-readiness_info-*' -mtime +30 -exec rm -r {} +
                  exec ansible-playbook nodegate.scaleup.audit -e nodegate_report_dir=. -e nodegate_baseline=.
              resources:
                requests:
                  cpu: 100m
                  memory: 512Mi
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: reports
                  mountPath: /reports
          volumes:
            - name: reports
              persistentVolumeClaim:
                claimName: audit-reports
