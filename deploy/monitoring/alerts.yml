# Prometheus alert rules. Scrape Pendra under the job name "pendra".
# Every queue replica reports the same sums, hence max.
groups:
  - name: pendra
    rules:
      - alert: PendraNotScraped
        expr: absent(up{job="pendra"} == 1)
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Pendra gives no metrics, so no other alert can fire
          description: Check that it runs, and that metrics are turned on.

      - alert: PendraServiceDown
        # In Kubernetes, a service whose last pod has gone leaves no series behind.
        expr: |
          max by (service) (pendra_service_up) == 0
          or 0 * max by (service) (last_over_time(pendra_service_up[1d])) unless on (service) pendra_service_up
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} is not ready"
          description: Read its log, and run pendra doctor. If several are down, check PostgreSQL and NATS first.

      - alert: PendraPostsOverdue
        expr: max(pendra_overdue_posts) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Approved posts are overdue: {{ $value }}"
          description: The publisher is not taking them. Read queue's log. A post that gets too late returns to Pending.

      - alert: PendraPostsUnconfirmed
        expr: max(pendra_waiting_proposals{state="Unconfirmed"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Posts may or may not be published: {{ $value }}"
          description: A member must look on the platform, and settle each under Needs attention.

      - alert: PendraErrorRate
        expr: |
          sum by (service) (rate(pendra_requests_total{outcome=~"INTERNAL|UNAVAILABLE"}[5m]))
          / sum by (service) (rate(pendra_requests_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} fails {{ $value | humanizePercentage }} of its requests"
          description: Its log has a "call failed" line with the cause of each.

      - alert: PendraAccountsNeedSignIn
        expr: max(pendra_troubled_accounts{trouble="signed_out"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Accounts need reconnecting: {{ $value }}"
          description: Their approved posts wait. Each team's status page names its own.

      - alert: PendraRenewalsFailing
        expr: max(pendra_troubled_accounts{trouble="renewal_failed"}) > 0
        # A renewal is tried again every hour.
        for: 90m
        labels: {severity: warning}
        annotations:
          summary: "Credentials could not be renewed: {{ $value }}"
          description: Each team's status page gives the platform's reason. Reconnect the account before its credentials run out.
