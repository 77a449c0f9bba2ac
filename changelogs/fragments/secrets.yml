security_fixes:
  - >-
    The arguments, environment, probe commands and annotations of pods and DaemonSets outside ``openshift-*`` and
    ``kube-system`` no longer reach a bundle, a timeline or a result. If you published bundles of 1.1.0 or earlier, for
    example under ``ARTIFACT_DIR``, change the secrets that such pods on the gated nodes held in those fields.
  - >-
    More secrets are masked in logs, among them activation keys, ``--user NAME:PASSWORD``, ``--key``, a password on the line
    after its name, ``Pwd=``, XML elements, any scheme of ``Authorization``, webhooks, and the flags of common database clients.
