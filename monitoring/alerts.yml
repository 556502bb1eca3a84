# Alert rules for Prometheus, which must scrape hearsay under the job name `hearsay`.
# A game that is switched off sets off none of them.
groups:
  - name: hearsay
    rules:
      - alert: HearsayDown
        expr: up{job="hearsay"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The sidecar at {{ $labels.instance }} does not answer. See `journalctl -u hearsay`.

      - alert: HearsayDatabaseDown
        expr: hearsay_database_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: hearsay cannot read the characters database. Run `hearsay doctor`.

      - alert: HearsayTablesUnreadable
        expr: hearsay_status_readable == 0 and hearsay_database_up == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: hearsay's tables are locked or too slow to read, which silences most other alerts.

      - alert: HearsayNoLeader
        expr: hearsay_leader_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No sidecar is handling events. See `journalctl -u hearsay`.

      - alert: HearsayFeedBehind
        expr: hearsay_feed_lag_seconds > 60
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The feed is over a minute behind, so lines are dropped unsaid.

      - alert: HearsayEventsFailing
        expr: increase(hearsay_events_handled_total{state="failed"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Events are being set aside. `hearsay feed list --state failed` says why.

      - alert: HearsayScriptErrors
        expr: increase(hearsay_script_errors_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: The script has caught Lua errors. They are in the worldserver's log.

      - alert: HearsayScriptReadsSlow
        expr: increase(hearsay_script_slow_reads_total[15m]) > 20
        labels: {severity: warning}
        annotations:
          summary: The script's reads are often slow, and each holds up the world. Look at the database's load.

      - alert: HearsayWriteCapReached
        expr: hearsay_write_cap_used_rows >= hearsay_write_cap_rows and hearsay_script_up == 1
        for: 30m
        labels: {severity: info}
        annotations:
          summary: The script keeps leaving events out. `script.budget_rows` raises the cap.

      - alert: HearsayMailInDoubt
        expr: hearsay_commands{state="doubt"} > 0
        labels: {severity: warning}
        annotations:
          summary: A mail may not have arrived. Run `hearsay doctor`.

      - alert: HearsayModelDown
        expr: hearsay_model_up == 0 and hearsay_humans_online > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: The model does not answer, so bots speak from templates.

      - alert: HearsayRedisDown
        expr: hearsay_redis_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Redis does not answer, so sidecars share neither slots nor leases.

      - alert: HearsayPoolWithoutWorkers
        expr: hearsay_pool_workers == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The pool is on and has no worker. Run `hearsay doctor`.

      - alert: HearsayHandlerFailing
        expr: hearsay_handler_faults > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A handler is failing, and the others go on. Run `hearsay status`.
