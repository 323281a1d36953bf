# Array and table libraries.
packages: numpy, jax, cupy, pandas, modin, cudf, pyarrow, networkx

aliases:
  numpy: jax.numpy, cupy, numpy.lib.npyio
  pandas: modin.pandas, cudf, pandas.io.{pickle, pytables}

sinks:
  # Python 3.8 cannot run a NumPy before 1.16.3, so one is assumed only where a manifest names it.
  - call: numpy.load
    format: numpy
    input: arg(0, file)
    takes: path
    package: numpy
    modes:
      - argument: arg(2, allow_pickle)
        safe: False
        default: False, True since 1.0, False since 1.16.3
        edit: "False"
    fix: &no-pickle Pass `allow_pickle=False`, and keep objects that are not arrays in JSON.
  - call: numpy.lib.format.read_array
    format: numpy
    input: arg(0, fp)
    takes: stream
    modes:
      - argument: arg(1, allow_pickle)
        safe: False
        default: False
        edit: "False"
    fix: *no-pickle
  - call: pandas.read_pickle
    format: pickle
    input: arg(0, filepath_or_buffer)
    takes: path
    fix: &parquet Keep tables in Parquet or CSV.
  # PyTables unpickles object columns and node attributes.
  - call: pandas.read_hdf
    format: hdf5
    input: arg(0, path_or_buf)
    takes: path
    fix: *parquet
  - call: pandas.HDFStore
    format: hdf5
    input: arg(0, path)
    takes: path
    modes:
      - argument: arg(1, mode)
        safe: w
        default: a
    fix: *parquet
  - call: pyarrow.deserialize
    format: pickle
    input: arg(0, obj)
    fix: Use Arrow's IPC format.
  - call: networkx.**.read_gpickle
    format: pickle
    input: arg(0, path)
    takes: path
    fix: Keep the graph as node-link JSON or GraphML.

sources:
  - call: pandas.read_sql{, _query, _table}
    origin: memory-store
    what: a row read from a database

passes:
  - call: numpy.{save, savez, savez_compressed}
    kind: serializes
    from: args(1)
    to: arg(0, file)
    to-file: true
    encodes: numpy
  - call: numpy.load
    kind: opens
    from: arg(0, file)
    decodes: numpy
  - call: numpy.{array, asarray, frombuffer, concatenate, stack, void}, pandas.{DataFrame, Series, concat}
    from: arg(0, data)
  - call: pandas.{DataFrame, Series}.to_pickle
    kind: serializes
    from: receiver
    to: arg(0, path)
    to-file: true
    encodes: pickle
  - call: pandas.read_pickle
    kind: opens
    from: arg(0, filepath_or_buffer)
    decodes: pickle
  - call: pandas.read_{csv, table, json, parquet, excel, feather, hdf}, numpy.{loadtxt, fromfile},
      pyarrow.parquet.read_table
    kind: opens
    from: arg(0)
