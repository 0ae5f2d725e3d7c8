handlers:
  - function: "ServeTenant"
shared_connection:
  function: "spanner_runtime::SharedConnection"
  header: "spanner_runtime/shared_connection.h"
