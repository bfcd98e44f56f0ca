tables:
  controllerRepositories: { /platform/edge-proxy: upstream }
