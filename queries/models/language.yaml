# The standard library's containers, text handling and function tools.
packages: typing, typing_extensions, copy, collections, dataclasses, types, functools, itertools, contextlib, operator,
  re, regex, textwrap, string, html, heapq, random, secrets, uuid, time, datetime, math, logging, warnings, loguru,
  tqdm, inspect, attr, attrs

aliases:
  typing: typing_extensions
  re: regex
  re.Pattern: re.compile
  tqdm: tqdm.{auto, notebook, autonotebook, asyncio}

passes:
  - call: typing.cast
    kind: keeps
    from: arg(1, val)
  - call: copy.{copy, deepcopy}, collections.{OrderedDict, Counter}, types.MappingProxyType, tqdm.tqdm,
      contextlib.{closing, aclosing, nullcontext, ExitStack.enter_context, AsyncExitStack.enter_{, async_}context},
      functools.{wraps, lru_cache}.__call__, functools.{cache, update_wrapper}, dataclasses.replace
    kind: keeps
    from: arg(0)
  - call: collections.defaultdict
    kind: keeps
    from: arg(1)
  - call: collections.ChainMap
    kind: keeps
    from: args(0)
  - call: dataclasses.field, {attr, attrs}.{field, ib}
    kind: keeps
    from: arg(default)
  - call: dataclasses.{asdict, astuple}, textwrap.{dedent, indent, shorten, fill}, html.{escape, unescape}, re.escape,
      inspect.cleandoc, string.Template
    from: arg(0)
  - call: dataclasses.replace
    kind: keeps
    from: arg(0)
  - call: dataclasses.replace, types.SimpleNamespace
    kind: keeps
    from: args(1)
    to: result.*
  - call: operator.{add, concat, itemgetter.__call__},
      itertools.{product, zip_longest, groupby, batched, pairwise, tee, repeat, combinations, permutations}
    from: args(0)
  - call: string.Template.{substitute, safe_substitute}
    from: receiver, args(0)
  - call: collections.deque, itertools.{islice, cycle}, random.{sample, choices}
    kind: keeps
    from: arg(0)<*>
    to: result[*]
  - call: itertools.chain
    kind: keeps
    from: args(0)<*>
    to: result[*]
  - call: itertools.chain.from_iterable
    kind: keeps
    from: arg(0)<*><*>
    to: result[*]
  - call: random.choice, secrets.choice, heapq.heappop
    kind: keeps
    from: arg(0)[*]
  - call: heapq.heappush
    kind: keeps
    from: arg(1)
    to: arg(0)[*]
  - call: re.{search, match, fullmatch, findall, finditer, split}
    from: arg(1, string)
  - call: re.{sub, subn}
    from: arg(1, repl), arg(2, string)
  - call: re.Pattern.{search, match, fullmatch, findall, finditer, split}
    from: arg(0, string)
  - call: re.Pattern.{sub, subn}
    from: arg(0, repl), arg(1, string)

callbacks:
  - call: functools.{partial, partialmethod}
    function: arg(0)
    forwards: args(1)
    binds: true
  - call: functools.reduce
    function: arg(0)
    gives: arg(1)<*>, arg(1)<*>
    to: result
  - call: dataclasses.field
    function: arg(default_factory)
    to: result
  - call: "{attr, attrs}.{field, ib, Factory}"
    function: arg(0, factory)
    to: result
  - call: re.{sub, subn}
    function: arg(1, repl)
    gives: arg(2, string)

sanitizers:
  - uuid.*, time.*, math.*, datetime.**.*, tqdm.trange, itertools.count
  - random.{random, randint, randrange, uniform, getrandbits, randbytes}, secrets.{token_*, randbelow, randbits}

checks:
  log: warnings.warn, {logging, loguru}.**.{debug, info, warning, warn, error, exception, critical}
