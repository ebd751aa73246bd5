# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a failed scrape fires once it lasts
    interval: 1m
    input_series:
      - {series: 'up{job="pendra"}', values: 1x4 0x10}
    alert_rule_test:
      - {eval_time: 6m, alertname: PendraNotScraped}
      - eval_time: 9m
        alertname: PendraNotScraped
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "Pendra gives no metrics, so no other alert can fire"
              description: Check that it runs, and that metrics are turned on.

  - name: one replica of two is enough, and a restart is no outage
    interval: 1m
    input_series:
      - {series: 'pendra_service_up{service="writer",instance="a"}', values: 0x10}
      - {series: 'pendra_service_up{service="writer",instance="b"}', values: 1x10}
      - {series: 'pendra_service_up{service="scout"}', values: 1 1 1 0 0 1x5}
      - {series: 'pendra_service_up{service="queue"}', values: 1 0x9}
    alert_rule_test:
      - {eval_time: 2m, alertname: PendraServiceDown}
      - eval_time: 5m
        alertname: PendraServiceDown
        exp_alerts:
          - exp_labels: {severity: critical, service: queue}
            exp_annotations:
              summary: "queue is not ready"
              description: Read its log, and run pendra doctor. If several are down, check PostgreSQL and NATS first.

  - name: a service whose pods have all gone is down, and one whose pod was replaced is not
    interval: 1m
    input_series:
      - {series: 'pendra_service_up{service="inbox"}', values: 1 1 stale}
      - {series: 'pendra_service_up{service="writer",instance="old"}', values: 1 1 stale}
      - {series: 'pendra_service_up{service="writer",instance="new"}', values: _ _ 1x10}
    alert_rule_test:
      - eval_time: 6m
        alertname: PendraServiceDown
        exp_alerts:
          - exp_labels: {severity: critical, service: inbox}
            exp_annotations:
              summary: "inbox is not ready"
              description: Read its log, and run pendra doctor. If several are down, check PostgreSQL and NATS first.

  - name: overdue posts are counted once, however many replicas report them
    interval: 1m
    input_series:
      - {series: 'pendra_overdue_posts{instance="a"}', values: 0 5 0 3x5 0}
      - {series: 'pendra_overdue_posts{instance="b"}', values: 0 5 0 3x5 0}
    alert_rule_test:
      - {eval_time: 1m, alertname: PendraPostsOverdue}
      - eval_time: 6m
        alertname: PendraPostsOverdue
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "Approved posts are overdue: 3"
              description: The publisher is not taking them. Read queue's log. A post that gets too late returns to Pending.
      - {eval_time: 9m, alertname: PendraPostsOverdue}

  - name: an Unconfirmed post fires unless it is soon settled
    interval: 1m
    input_series:
      - {series: 'pendra_waiting_proposals{state="Unconfirmed"}', values: 1x20}
      - {series: 'pendra_waiting_proposals{state="Pending"}', values: 40x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: PendraPostsUnconfirmed}
      - eval_time: 16m
        alertname: PendraPostsUnconfirmed
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Posts may or may not be published: 1"
              description: A member must look on the platform, and settle each under Needs attention.

  - name: faults count toward the error rate, and an agent's mistakes do not
    interval: 1m
    input_series:
      - {series: 'pendra_requests_total{service="gateway",outcome="ok"}', values: 0+80x20}
      - {series: 'pendra_requests_total{service="gateway",outcome="INTERNAL"}', values: 0+10x20}
      - {series: 'pendra_requests_total{service="gateway",outcome="UNAVAILABLE"}', values: 0+10x20}
      - {series: 'pendra_requests_total{service="writer",outcome="TOO_LONG"}', values: 0+99x20}
      - {series: 'pendra_requests_total{service="writer",outcome="INTERNAL"}', values: 0+1x20}
      - {series: 'pendra_requests_total{service="inbox",outcome="INTERNAL"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 8m, alertname: PendraErrorRate}
      - eval_time: 15m
        alertname: PendraErrorRate
        exp_alerts:
          - exp_labels: {severity: warning, service: gateway}
            exp_annotations:
              summary: "gateway fails 20% of its requests"
              description: Its log has a "call failed" line with the cause of each.

  - name: a signed-out account fires
    interval: 1m
    input_series:
      - {series: 'pendra_troubled_accounts{trouble="signed_out"}', values: 2x20}
      - {series: 'pendra_troubled_accounts{trouble="paused"}', values: 7x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: PendraAccountsNeedSignIn}
      - eval_time: 16m
        alertname: PendraAccountsNeedSignIn
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Accounts need reconnecting: 2"
              description: Their approved posts wait. Each team's status page names its own.

  - name: a renewal fires after its second failure
    interval: 1m
    input_series:
      - {series: 'pendra_troubled_accounts{trouble="renewal_failed"}', values: 1x100}
    alert_rule_test:
      - {eval_time: 61m, alertname: PendraRenewalsFailing}
      - eval_time: 95m
        alertname: PendraRenewalsFailing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Credentials could not be renewed: 1"
              description: Each team's status page gives the platform's reason. Reconnect the account before its credentials run out.
