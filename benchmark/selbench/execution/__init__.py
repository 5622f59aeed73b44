"""Getting tasks computed: in this process, in a pool or on a cluster."""
