handlers:
  - function: "handlers::*"
