# For `promtool test rules`: each alert is silent just before it should fire, and fires just after.
rule_files: [../../monitoring/alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="hearsay", instance="realm"}', values: 1x20 0x60}
    alert_rule_test:
      - {alertname: HearsayDown, eval_time: 24m}
      - alertname: HearsayDown
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: warning, job: hearsay, instance: realm}
            exp_annotations:
              summary: The sidecar at realm does not answer. See `journalctl -u hearsay`.

  - interval: 1m
    input_series:
      - {series: 'hearsay_database_up', values: 1x20 0x60}
    alert_rule_test:
      - {alertname: HearsayDatabaseDown, eval_time: 24m}
      - alertname: HearsayDatabaseDown
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: hearsay cannot read the characters database. Run `hearsay doctor`.

  - interval: 1m
    input_series:
      - {series: 'hearsay_leader_up', values: 1x20 0x60}
    alert_rule_test:
      - {alertname: HearsayNoLeader, eval_time: 24m}
      - alertname: HearsayNoLeader
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No sidecar is handling events. See `journalctl -u hearsay`.

  - interval: 1m
    input_series:
      - {series: 'hearsay_feed_lag_seconds', values: 60x20 61x60}
    alert_rule_test:
      - {alertname: HearsayFeedBehind, eval_time: 29m}
      - alertname: HearsayFeedBehind
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The feed is over a minute behind, so lines are dropped unsaid.

  - interval: 1m
    input_series:
      - {series: 'hearsay_events_handled_total{state="failed"}', values: 3x20 4x60}
      - {series: 'hearsay_events_handled_total{state="done"}', values: 0+100x80}
    alert_rule_test:
      - {alertname: HearsayEventsFailing, eval_time: 20m}
      - alertname: HearsayEventsFailing
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: warning, state: failed}
            exp_annotations:
              summary: Events are being set aside. `hearsay feed list --state failed` says why.

  - interval: 1m
    input_series:
      - {series: 'hearsay_script_errors_total', values: 5x10 0x9 1x60}
    alert_rule_test:
      - {alertname: HearsayScriptErrors, eval_time: 20m}
      - alertname: HearsayScriptErrors
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The script has caught Lua errors. They are in the worldserver's log.

  - interval: 1m
    input_series:
      - {series: 'hearsay_script_slow_reads_total', values: 0+1x20 30+10x60}
    alert_rule_test:
      - {alertname: HearsayScriptReadsSlow, eval_time: 20m}
      - alertname: HearsayScriptReadsSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The script's reads are often slow, and each holds up the world. Look at the database's load.

  - interval: 1m
    input_series:
      - {series: 'hearsay_write_cap_used_rows', values: 450x80}
      - {series: 'hearsay_write_cap_rows', values: 450x80}
      - {series: 'hearsay_script_up', values: 0x20 1x60}
    alert_rule_test:
      - {alertname: HearsayWriteCapReached, eval_time: 49m}
      - alertname: HearsayWriteCapReached
        eval_time: 52m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: The script keeps leaving events out. `script.budget_rows` raises the cap.

  - interval: 1m
    input_series:
      - {series: 'hearsay_commands{state="doubt"}', values: 0x20 1x60}
      - {series: 'hearsay_commands{state="done"}', values: 9x80}
    alert_rule_test:
      - {alertname: HearsayMailInDoubt, eval_time: 20m}
      - alertname: HearsayMailInDoubt
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: warning, state: doubt}
            exp_annotations:
              summary: A mail may not have arrived. Run `hearsay doctor`.

  - interval: 1m
    input_series:
      - {series: 'hearsay_model_up', values: 0x80}
      - {series: 'hearsay_humans_online', values: 0x20 1x60}
    alert_rule_test:
      - {alertname: HearsayModelDown, eval_time: 34m}
      - alertname: HearsayModelDown
        eval_time: 37m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: The model does not answer, so bots speak from templates.

  - interval: 1m
    input_series:
      - {series: 'hearsay_redis_up', values: 1x20 0x60}
    alert_rule_test:
      - {alertname: HearsayRedisDown, eval_time: 24m}
      - alertname: HearsayRedisDown
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Redis does not answer, so sidecars share neither slots nor leases.

  - interval: 1m
    input_series:
      - {series: 'hearsay_pool_workers', values: 2x20 0x60}
    alert_rule_test:
      - {alertname: HearsayPoolWithoutWorkers, eval_time: 24m}
      - alertname: HearsayPoolWithoutWorkers
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The pool is on and has no worker. Run `hearsay doctor`.

  - interval: 1m
    input_series:
      - {series: 'hearsay_status_readable', values: 0x80}
      - {series: 'hearsay_database_up', values: 0x20 1x60}
    alert_rule_test:
      - {alertname: HearsayTablesUnreadable, eval_time: 34m}
      - alertname: HearsayTablesUnreadable
        eval_time: 37m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: hearsay's tables are locked or too slow to read, which silences most other alerts.

  - interval: 1m
    input_series:
      - {series: 'hearsay_handler_faults', values: 0x20 1x60}
    alert_rule_test:
      - {alertname: HearsayHandlerFailing, eval_time: 24m}
      - alertname: HearsayHandlerFailing
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A handler is failing, and the others go on. Run `hearsay status`.
