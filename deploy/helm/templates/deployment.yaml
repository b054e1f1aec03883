apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "ttft.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "ttft.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "ttft.selector" . | nindent 8 }}
      annotations:
        # A change of a secret replaces the pods.
        checksum/secret: {{ toJson .Values.secretEnv | sha256sum }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      # They would add TTFT_* variables, which are ttft's flags.
      enableServiceLinks: false
      # The pause below, 25 seconds for running requests, and 10 for a notice that is being sent.
      terminationGracePeriodSeconds: 45
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "ttft.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: ttft
          image: {{ required "set image to the one that you built from deploy/container" .Values.image | quote }}
          envFrom:
            - secretRef:
                name: {{ .Values.existingSecret | default (include "ttft.name" .) | quote }}
          env:
            {{- range $name, $value := include "ttft.env" . | fromYaml }}
            - name: {{ $name | quote }}
              {{- /* As JSON, a million is not written 1e+06. */}}
              value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
            {{- end }}
          ports:
            - { name: http, containerPort: 8787 }
            - { name: ingest, containerPort: 8788 }
          # A collector joins once it can write, which may follow another's migration.
          startupProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # Not /readyz: while Postgres is away, pages must still get the probe, which keeps their samples and retries.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Requests still arrive until every proxy has heard that the pod is leaving.
            preStop:
              sleep: { seconds: 5 }
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          # Where `kubectl exec … ttft` finds the collector.
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: { medium: Memory, sizeLimit: 1Mi }
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
