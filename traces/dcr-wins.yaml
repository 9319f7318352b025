# Few enough triangles for one on-chip batch, with fat vertices and deep overdraw: DCR moves no depth and
# bins nothing.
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
          - {triangles: 1000, vertices: 3000, output_bytes: 256, overdraw: 6, order: back_to_front}
      - {present: screen}
