# Required: the image that you built from deploy/container, as in registry.example/ttft:0.1.0.
image: ""
imagePullSecrets: []

replicas: 2

# Required: TTFT_DATABASE_URL and TTFT_ADMIN_TOKEN, and any other variable that is secret.
# Either name a Secret that has them as its keys,
existingSecret: ""
# or give them here, and the chart makes one.
secretEnv: {}

# Any other variable of `ttft serve`. Set TTFT_TRUSTED_PROXY to your ingress controller's addresses.
env: {}

# Where your team opens the dashboard, for the links in alerts and for single sign-on.
# By default the links lead to `kubectl port-forward`.
dashboardUrl: ""

# With a host, an Ingress serves the probe and takes beacons there. It exposes nothing else.
ingress:
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

# The limit leaves room for TTFT_REPORT_MEMORY, which is 512MB by default.
resources:
  requests: { cpu: 250m, memory: 768Mi }
  limits: { memory: 1Gi }

# For files that a variable names, such as a private CA or an MMDB file.
volumes: []
volumeMounts: []

podAnnotations: {}
nodeSelector: {}
tolerations: []
