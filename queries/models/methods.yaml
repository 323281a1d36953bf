# Methods that mean the same on nearly every type. They apply when nothing more
# exact is known about the receiver.
packages: "?"

sinks:
  - call: ?.recv_pyobj
    format: pickle
    origin: network
    what: a message from a ZeroMQ socket
    fix: Exchange messages with `send_json` and `recv_json`, and validate them on arrival.
  - call: ?.from_pretrained
    kind: remote-code
    input: arg(0, pretrained_model_name_or_path)
    takes: path
    modes:
      - argument: arg(trust_remote_code)
        safe: False, None
        default: False
        edit: "False"

passes:
  # Text and bytes.
  - call: ?.{decode, encode, format, format_map, join}
    from: receiver, args(0)
  - call: ?.{strip, lstrip, rstrip, removeprefix, removesuffix, lower, upper, title, capitalize, casefold,
      split, rsplit, splitlines, partition, rpartition, ljust, rjust, center, zfill, expandtabs, translate,
      tobytes, tolist, to_bytes, item, numpy, cpu, detach, astype, reshape, flatten, squeeze,
      group, groups, groupdict}
    from: receiver
  - call: ?.replace
    from: receiver, arg(1)
  - call: ?.hex
    from: receiver
    encodes: hex

  # Streams and files.
  - call: ?.{read, read1, readline, readlines, readall, readexactly, readuntil, getvalue, getbuffer}
    from: receiver
  - call: ?.{write, writelines}
    from: arg(0)
    to: receiver
  - call: ?.readinto
    from: receiver
    to: arg(0)
  - call: ?.{open, read_bytes, read_text}
    kind: opens
    from: receiver
  - call: ?.{write_bytes, write_text}
    from: arg(0, data)
    to: receiver
    to-file: true
  - call: ?.{joinpath, with_name, with_stem}
    kind: joins
    from: receiver, args(0)
  - call: ?.{with_suffix, absolute, expanduser, as_posix}
    kind: keeps
    from: receiver
  - call: ?.{glob, rglob, iterdir}
    kind: keeps
    from: receiver
    to: result[*]

  # Containers.
  - call: ?.{get, pop, setdefault}
    kind: keeps
    from: receiver[$0], arg(1, default)
  - call: ?.setdefault
    kind: keeps
    from: arg(1)
    to: receiver[$0]
  - call: ?.{popleft, get_nowait}
    kind: keeps
    from: receiver[*]
  - call: ?.keys
    kind: keeps
    from: receiver<*>
    to: result[*]
  - call: ?.values
    kind: keeps
    from: receiver[*]
    to: result[*]
  - call: ?.items
    kind: keeps
    from: receiver<*>
    to: result[*][0]
  - call: ?.items
    kind: keeps
    from: receiver[*]
    to: result[*][1]
  - call: ?.{popitem, getlist}
    from: receiver
  - call: ?.{append, appendleft, add, put, put_nowait}
    kind: keeps
    from: arg(0, item)
    to: receiver[*]
  - call: ?.insert
    kind: keeps
    from: arg(1)
    to: receiver[*]
  - call: ?.{extend, extendleft}
    kind: keeps
    from: arg(0)<*>
    to: receiver[*]
  - call: ?.{update, set_result}
    kind: keeps
    from: arg(0)
    to: receiver
  - call: ?.update
    kind: keeps
    from: args(1)
    to: receiver[*]
  - call: ?.{copy, model_copy, result}
    kind: keeps
    from: receiver

  # Records.
  - call: ?.{model_dump, dict, to_dict, _asdict, SerializeToString}
    from: receiver
  - call: ?.model_dump_json
    from: receiver
    encodes: json
  - call: ?.json
    from: receiver
    decodes: json
  - call: ?.{model_validate, parse_obj, FromString}
    from: arg(0)
  - call: ?.{model_validate_json, parse_raw}
    from: arg(0)
    decodes: json
  - call: ?.ParseFromString
    from: arg(0)
    to: receiver

callbacks:
  - call: ?.run_in_executor
    function: arg(1, func)
    forwards: args(2)
    to: result
  # Tables and data sets run a function on each row.
  - call: ?.{apply, map, map_batches, flat_map}
    function: arg(0, function)
    gives: receiver
  - call: ?.submit
    function: arg(0)
    forwards: args(1)
    to: result
  # Ray, Modal and Celery run the receiver itself, somewhere else.
  - call: ?.{remote, delay}
    function: receiver
    forwards: args(0)
    to: result

sanitizers:
  - ?.{hexdigest, digest, startswith, endswith, rfind, rindex, count, isdigit, isalnum, isoformat, strftime,
      timestamp, exists, is_file, is_dir, tell}

checks:
  log: ?.{warning, warn, warning_once}
  schema: ?.{model_validate, model_validate_json, parse_obj, parse_raw, validate_python, validate_json}

sources:
  - call: ?.{recv_into, recvfrom_into}
    origin: network
    what: data read from a socket
    into: arg(0, buffer)
  # Whatever object offers these decorators, the function serves its clients.
  - registered-by: ?.{route, post, websocket, api_route}
    skip: Depends, Security, Request, WebSocket, Response, BackgroundTasks
    origin: network
    what: an HTTP request
    endpoint: true
