# The frame of dcr-wins.yaml with 400 times the triangles: too many for a batch, and too many to replay.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [1920, 1080]}
  depth:  {format: d32f, size: [1920, 1080]}
frames:
  - commands:
      - pass: scene
        color: [{resource: screen, load: clear, store: store}]
        depth: {resource: depth, load: clear, store: dont_care}
        draws:
          - {triangles: 400000, overdraw: 6, order: back_to_front}
      - {present: screen}
