# The globals that selene allows.
base: lua51
globals:
  vim:
    any: true
