# Dense tessellated geometry with little overdraw: binning it costs more than depth and colour do.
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
          - {triangles: 200000, output_bytes: 96, amplification: 8, order: front_to_back}
      - {present: screen}
