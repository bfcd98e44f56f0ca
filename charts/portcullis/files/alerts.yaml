# Prometheus rules. The chart narrows the job selector to its own Service. docs/guides/runbook.md has a section for each alert.
groups:
  - name: portcullis
    rules:
      - alert: PortcullisDown
        expr: absent(up{job="portcullis"} == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No Portcullis replica is up.
          description: Requests are admitted unreviewed, or refused if validation fails closed.

      - alert: PortcullisCallsFailing
        # The API server's own counts: a call that never arrives leaves no trace in Portcullis.
        expr: |
          sum by (name) (
            rate(apiserver_admission_webhook_fail_open_count{name=~".+[.]portcullis[.]svc"}[5m])
            or
            rate(apiserver_admission_webhook_rejection_count{name=~".+[.]portcullis[.]svc", error_type="calling_webhook_error"}[5m])
          ) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The API server cannot call Portcullis.
          description: Calls to {{ $labels.name }} have been failing for 10 minutes.

      - alert: PortcullisCertificateExpiring
        # The chart's certificates are replaced with 30 days left (cert-manager) or 121 (self-managed).
        expr: min(portcullis_certificate_expiry_timestamp_seconds{job="portcullis"} > 0) - time() < 7 * 86400
        for: 1h
        labels:
          severity: critical
        annotations:
          summary: The serving certificate of Portcullis is not being renewed.
          description: It expires in {{ $value | humanizeDuration }}.

      - alert: PortcullisReloadFailing
        expr: min by (source) (portcullis_last_reload_successful{job="portcullis"}) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Portcullis is running on the last good copy of something.
          description: It cannot update its {{ $labels.source }}.

      - alert: PortcullisRuleErrors
        # increase() misses what a new pod or rule counted before its first scrape, so a new series counts whole.
        expr: |
          sum by (policy, rule) (
            (
              max_over_time(portcullis_rule_errors_total{job="portcullis"}[15m])
              unless portcullis_rule_errors_total{job="portcullis"} offset 15m
            )
            or increase(portcullis_rule_errors_total{job="portcullis"}[15m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: A Portcullis rule fails to run.
          description: '{{ $labels.policy }}/{{ $labels.rule }} has failed in the last 15 minutes.'

      - alert: PortcullisClusterViewIncomplete
        expr: min by (kind) (portcullis_cluster_kind_synced{job="portcullis"}) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Portcullis cannot read a kind that its policies need.
          description: Rules that read {{ $labels.kind }} are skipped.

      - alert: PortcullisSlow
        expr: |
          histogram_quantile(0.99, sum by (le) (rate(portcullis_review_duration_seconds_bucket{job="portcullis"}[10m]))) > 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Portcullis is slowing down writes to the cluster.
          description: One review in a hundred takes longer than a second.
