workload:
  peak_qps: 2000
  mean_transaction_seconds: 0.05
