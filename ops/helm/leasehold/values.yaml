# Required: image.repository, image.tag (or image.digest) and secrets.name. See docs/kubernetes.md.

# No image is published. Build one from the repository's Dockerfile.
image:
  repository: ''
  # Quote a tag such as '1.0' or '007', which YAML would read as another number.
  tag: ''
  digest: ''
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Each instance uses one core at most. With null, the number is left to an autoscaler.
replicas: 2

# References to Secrets, which must exist before the release does. An entry with an empty key is not used.
# One that is kept in another Secret also takes a name: { name: jobs-app, key: uri }.
secrets:
  name: ''
  databaseUrl: { key: DATABASE_URL }
  adminKey: { key: LEASEHOLD_ADMIN_KEY }
  # What watch tokens, push secrets and SQS credentials are made from.
  tokenSecret: { key: LEASEHOLD_SECRET }
  # The same database without its pooler, for LISTEN and for the migration.
  directUrl: { key: '' }
  # The authority of the database's certificate, in PEM form. With it, a URL's sslmode defaults to verify-full.
  databaseCa: { key: '' }
  # An API key for the ServiceMonitor, with the read scope and all queues.
  metricsKey: { key: '' }

# A prefix such as /eu. The service answers under it, so the Ingress passes paths on as they are.
basePath: ''

# For how long a pod that is told to stop serves on, while proxies learn that it is going.
# The grace period is this and 15 seconds more.
shutdownDelaySeconds: 10

# Any other setting, for the service and the migration. A value is text, a number or a source:
#   LEASEHOLD_POOL_SIZE: 20
#   OTEL_EXPORTER_OTLP_HEADERS: { secretKeyRef: { name: tracing, key: headers } }
env: {}
envFrom: []

# An instance holds about 200 MB, and up to 400 MB in the benchmark's worst cases. Raise the limit along with
# any LEASEHOLD_MAX_* setting. There is no CPU limit, since a throttled instance delays heartbeats.
resources:
  requests: { cpu: 250m, memory: 512Mi }
  limits: { memory: 1Gi }

# A Job that runs before each install and upgrade. Without it, the first new pod migrates before it is ready.
migration:
  enabled: true
  backoffLimit: 3
  # Laid over podLabels and podAnnotations, for example to keep a service mesh out.
  podLabels: {}
  podAnnotations: {}
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 512Mi }

# Only readiness asks the database, so an outage restarts nothing. It can take a few seconds to say no.
probes:
  startup: { periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 60 }
  readiness: { periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 2 }
  liveness: { periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6 }

disruptionBudget:
  enabled: true
  maxUnavailable: 1

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ''
  host: ''
  # The Secret with the host's certificate. Leave it empty only if TLS ends elsewhere.
  tlsSecretName: ''
  # A request may have 32 MiB, and a claim may wait for 55 s. Tell any other controller the same in its words.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 32m
    nginx.ingress.kubernetes.io/proxy-read-timeout: '75'

monitoring:
  # The `job` label that tells this release's series from another's. By default NAMESPACE/SERVICE.
  job: ''
  # These two need the Prometheus Operator. Their labels are for the selectors of your Prometheus.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 15s
    scrapeTimeout: 10s
  rules:
    enabled: false
    labels: {}
    # Added to every alert, for routing.
    alertLabels: {}
    # Names of alerts to leave out.
    without: []
  # A ConfigMap with the dashboard, for the sidecar of Grafana's chart. One release's is enough for all.
  grafana:
    enabled: false
    labels: { grafana_dashboard: '1' }

# The rest is for the migration's pod too, so all that it names must exist before the release does.

# Leasehold never calls Kubernetes. Name an account only to give the pods a cloud identity.
serviceAccountName: ''
podLabels: {}
podAnnotations: {}

# Containers that start before Leasehold and stop after it, such as a database's proxy.
# securityContext below applies to them, under their own.
sidecars: []
volumes: []
volumeMounts: []

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: { drop: [ALL] }

priorityClassName: ''
nodeSelector: {}
tolerations: []
# The migration takes only the nodeAffinity.
affinity: {}
# For the service alone. One without a labelSelector counts the pods of the same revision of this release.
topologySpreadConstraints:
  - { topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway }
