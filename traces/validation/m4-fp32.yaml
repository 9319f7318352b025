# Vulkan-Samples 16bit_storage_input_output on a Mali-G72: 153 teapots of 9128 triangles and 4689 vertices,
# with three vec3 varyings in fp32. That half survive culling is the sample's assumption.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [1480, 720]}
  depth: {format: d32f, size: [1480, 720]}
frames:
  - commands:
      - pass: teapots
        color: [{resource: screen, load: clear, store: store}]
        depth: {resource: depth, load: clear, store: dont_care}
        draws: [{triangles: 1396584, vertices: 717417, vertex_bytes: 24, output_bytes: 52, culled: 0.5, overdraw: 2}]
      - {present: screen}
