{{- define "ttft.name" -}}
{{ contains "ttft" .Release.Name | ternary .Release.Name (printf "%s-ttft" .Release.Name) }}
{{- end }}

{{- define "ttft.selector" -}}
app.kubernetes.io/name: ttft
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "ttft.metadata" -}}
name: {{ include "ttft.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "ttft.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The variables that are not secret, as a YAML map. */}}
{{- define "ttft.env" -}}
{{- $env := dict "TTFT_LISTEN" "0.0.0.0:8787" "TTFT_INGEST_LISTEN" "0.0.0.0:8788" }}
{{- range $name, $_ := $env }}
  {{- if hasKey $.Values.env $name }}{{ fail (printf "env.%s is the chart's to set, since the Service depends on it" $name) }}{{ end }}
{{- end }}
{{- with .Values.ingress.host }}
  {{- $_ := set $env "TTFT_PUBLIC_URL" (printf "https://%s" .) }}
  {{- if not $.Values.env.TTFT_TRUSTED_PROXY }}
    {{- fail "set env.TTFT_TRUSTED_PROXY to your ingress controller's addresses, or no user's own address is seen" }}
  {{- end }}
{{- end }}
{{- with .Values.dashboardUrl }}{{ $_ := set $env "TTFT_DASHBOARD_URL" . }}{{ end }}
{{- mergeOverwrite $env .Values.env | toYaml }}
{{- end }}
