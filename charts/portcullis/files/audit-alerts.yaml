# Prometheus rules for the audit. The chart puts in its own job, and the namespaces that its webhook leaves out.
# docs/guides/runbook.md has a section for each alert.
groups:
  - name: portcullis-audit
    rules:
      - alert: PortcullisAuditDown
        # An average, because a pod that runs out of memory answers a few scrapes after each restart.
        expr: absent(avg_over_time(up{job="portcullis-audit"}[10m]) > 0.5)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The Portcullis audit is down.
          description: Findings of stored objects are not kept current. Admission is not affected.

      - alert: PortcullisAuditIncomplete
        expr: min by (kind) (portcullis_cluster_kind_synced{job="portcullis-audit"}) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The Portcullis audit cannot read a kind.
          description: Findings that rest on {{ $labels.kind }} are stale or missing.

      - alert: PortcullisAuditWritesFailing
        expr: sum by (kind) (rate(portcullis_audit_writes_total{job="portcullis-audit", result="failure"}[5m])) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The Portcullis audit cannot publish some findings.
          description: Writes of {{ $labels.kind }} have been failing for 30 minutes.

      - alert: PortcullisAuditFindings
        # Where the webhook is not called, nobody expects a patch. The range bridges a restart of the audit.
        expr: |
          count by (namespace, policy) (
            max_over_time(portcullis_audit_findings{job="portcullis-audit", outcome=~"denied|would_deny"}[5m])
            or
            max_over_time(portcullis_audit_findings{job="portcullis-audit", outcome=~"patched|would_patch", namespace!~"kube-system|portcullis"}[5m])
          )
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Stored objects have a fault that Portcullis denies or patches.
          description: '{{ $labels.policy }} has had findings in {{ or $labels.namespace "cluster-scoped objects" }} for an hour.'
