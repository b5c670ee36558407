# Gives the worker a GPU. It needs NVIDIA's container toolkit:
#   docker compose -f docker/compose.yaml -f docker/compose.gpu.yaml up
services:
  worker:
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
