app_sources += files(
  'display.c', 'events.c', 'gamepads.c', 'hooks.c', 'host.c', 'state.c', 'system.c', 'watchdog.c', 'window.c',
)
