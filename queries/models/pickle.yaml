# pickle, the libraries that extend it, and the standard library's other code-capable formats.
packages: pickle, _pickle, cPickle, pickle5, six, cloudpickle, dill, joblib, marshal, shelve, jsonpickle,
  compress_pickle, hickle, srsly, sklearn, ray, pyspark, larch, zodbpickle, distributed, apache_beam

aliases:
  pickle: _pickle, cPickle, pickle5, six.moves.cPickle, zodbpickle.{pickle, fastpickle}, larch.pickle
  pickle.loads: pickle._loads
  pickle.load: pickle._load
  pickle.Unpickler: pickle._Unpickler
  pickle.Pickler: pickle._Pickler
  cloudpickle: cloudpickle.{cloudpickle, cloudpickle_fast}, ray.cloudpickle, pyspark.cloudpickle, srsly.cloudpickle,
    joblib.externals.cloudpickle
  dill: dill.{_dill, session}
  joblib: sklearn.externals.joblib, joblib.numpy_pickle
  jsonpickle: jsonpickle.{unpickler, pickler}

sinks:
  - call: "{pickle, cloudpickle, compress_pickle}.loads, srsly.pickle_loads, distributed.protocol.pickle.loads,
      pyspark.serializers.{, C, Cloud}PickleSerializer.loads, apache_beam.internal.pickler.loads"
    format: pickle
    input: arg(0, data)
  - call: dill.loads
    format: pickle
    input: arg(0, str)
  - call: "{pickle, cloudpickle, dill}.load"
    format: pickle
    input: arg(0, file)
    takes: stream
  - call: "{pickle, dill}.Unpickler.load"
    format: pickle
    input: constructor(0, file)
    takes: stream
  - call: dill.{load_module, load_session, load_module_asdict}, joblib.load, shelve.{open, DbfilenameShelf}
    format: pickle
    input: arg(0, filename)
    takes: path
  - call: compress_pickle.load, hickle.load, srsly.read_pickle
    format: pickle
    input: arg(0, path)
    takes: path
  - call: marshal.loads
    format: marshal
    input: arg(0)
    modes: &allow-code
      - argument: arg(allow_code)
        safe: False
        default: True
  - call: marshal.load
    format: marshal
    input: arg(0)
    takes: stream
    modes: *allow-code
  # safe=True only turns off eval; the data still names what is called.
  - call: jsonpickle.{decode, loads}
    format: jsonpickle
    input: arg(0, string)
    fix: Read plain JSON with `json.loads`, and build the objects from validated fields.
  - call: jsonpickle.Unpickler.restore
    format: jsonpickle
    input: arg(0, obj)

passes:
  - call: "{pickle, cloudpickle, dill, compress_pickle}.dumps, srsly.pickle_dumps"
    kind: serializes
    from: arg(0, obj)
    encodes: pickle
  - call: "{pickle, cloudpickle, dill}.dump"
    kind: serializes
    from: arg(0, obj)
    to: arg(1, file)
    encodes: pickle
  - call: "{pickle.Pickler, dill.Pickler, cloudpickle.{Pickler, CloudPickler}}.dump"
    kind: serializes
    from: arg(0, obj)
    to: constructor(0, file)
    encodes: pickle
  - call: joblib.dump, compress_pickle.dump
    kind: serializes
    from: arg(0, value)
    to: arg(1, filename)
    to-file: true
    encodes: pickle
  - call: "{pickle, cloudpickle, dill}.{loads, load}"
    from: arg(0, file)
    decodes: pickle
  - call: "{pickle, dill}.Unpickler.load"
    from: constructor(0, file)
    decodes: pickle
  - call: joblib.load, shelve.open
    kind: opens
    from: arg(0, filename)
    decodes: pickle
  - call: marshal.dumps
    kind: serializes
    from: arg(0)
    encodes: marshal
  - call: marshal.dump
    kind: serializes
    from: arg(0)
    to: arg(1)
    encodes: marshal
  - call: marshal.{loads, load}
    from: arg(0)
    decodes: marshal
  - call: jsonpickle.{encode, dumps}
    kind: serializes
    from: arg(0, value)
    encodes: jsonpickle
  - call: jsonpickle.{decode, loads}
    from: arg(0, string)
    decodes: jsonpickle

callbacks:
  - call: joblib.delayed
    function: arg(0, function)
    binds: true
