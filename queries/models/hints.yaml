# Origins that a name suggests when nothing better is known. A name matches by its
# last words, in any case style: tool_result fits raw_tool_result and ToolResult.

hints:
  # Parameters and fields.
  - name: "{tool, tool_call, function_call, mcp, sandbox, container, subprocess}_{result, output, response}{, s, _bytes,
      _data, _text},
      stdout, stderr, observation"
    origin: tool-result
    what: a tool's result
  - name: "{llm, assistant, agent}_{output, response, reply, message, answer}{, _text}, model_{response, reply},
      completion_text, generated_{text, code}, tool_call{, s}, tool_{args, arguments}"
    origin: llm-output
    what: a model's reply
  - name: "{request, response, http, req}_{body, data, bytes, payload}, http_{request, response}, uploaded_file{, s},
      upload_file, cookie{, s}"
    origin: network
    what: data from the network
  - name: proto, protobuf, pb
    origin: network
    what: a protobuf message
  - name: downloaded_{file, path, model, data, bytes}
    origin: download
    what: a download
  - name: "{redis, db, memcache}_{value, data, row, blob}"
    origin: memory-store
    what: a stored value

  # Calls on a receiver whose type is not known.
  - name: tool, tools, toolkit, workbench, sandbox, sbx, container, interpreter, kernel, {code, tool}_executor,
      {sandbox, mcp, kernel}_{client, session}
    method: run, arun, invoke, ainvoke, call, acall, execute, aexecute, exec, run_json, run_command, run_cell,
      execute_code, execute_command, logs, read_file, download_file
    origin: tool-result
    what: a tool's result
  - method: call_tool, acall_tool, execute_tool, run_tool, invoke_tool, exec_run, run_code, execute_code_blocks,
      get_iopub_msg, communicate
    origin: tool-result
    what: a tool's result
  - name: llm, lm, chat_model, language_model, {llm, chat}_{client, provider, service, chain, engine, backend}, llm_model
    method: __call__, invoke, ainvoke, call, acall, run, arun, ask, aask, chat, achat, complete, acomplete, completion,
      acompletion, chat_completion, generate, agenerate, generate_text, generate_response, get_response, predict,
      apredict, query, stream, astream
    origin: llm-output
    what: a model's reply
  - name: completions
    method: create, acreate, parse
    origin: llm-output
    what: a model's reply
  - method: chat_completion, achat_completion, create_chat_completion, generate_content
    origin: llm-output
    what: a model's reply
  - name: conn, connection, sock, socket, ws, websocket, channel, peer, client, subscriber
    method: recv, recvfrom, recv_bytes, recv_string, recv_json, receive, receive_text, receive_json
    origin: network
    what: a message from a socket
  - method: recv, recvfrom, recv_multipart, receive_bytes, readexactly
    origin: network
    what: a message from a socket
  - name: request, req
    method: body, json, form, read, text, post, get_data, get_json
    origin: network
    what: an HTTP request
  - name: http, http_{client, session}, api_client
    method: get, post, put, request
    origin: network
    what: an HTTP response
  - name: consumer, broker, pubsub, message_queue, mq
    method: poll, consume, receive, listen, get_message
    origin: network
    what: a message from a queue
  - name: memory, memories, store, storage, backend_store, checkpointer, saver, vectorstore, docstore, datastore, kv, db,
      database, collection, {redis, valkey, memcache, memory, storage, store, cache, db}{_client, _conn, _connection,
      _backend},
      redis, valkey, memcache
    method: get, aget, mget, read, aread, load, aload, fetch, retrieve, recall, search, asearch, query, lookup, find,
      get_all, get_item, get_tuple, aget_tuple, download
    origin: memory-store
    what: a stored value
  - method: fetchone, fetchall, fetchmany, fetchrow, fetchval, scalar_one, scalar_one_or_none, find_one, hget, hgetall,
      hmget, lrange, lpop, rpop, blpop, brpop, smembers, xread, xreadgroup, similarity_search, asimilarity_search,
      similarity_search_with_score, download_as_bytes, download_as_string, download_blob
    origin: memory-store
    what: a stored value
  - name: conn, connection, cur, cursor, db, database
    method: cursor, execute
    origin: memory-store
    what: a row read from a database
  - name: cache
    method: get, aget, mget, get_many
    origin: memory-store
    what: a cached value
  - method: download_{file, files, url, model, models, weights, checkpoint, artifact, artifacts, to_filename, and_extract},
      download_from_{url, hub, s3, gcs}, {maybe, cached}_download, load_file_from_url, fget_object
    origin: download
    what: a download
  - name: s3, client, bucket
    method: get_object
    origin: memory-store
    what: a stored object
  - name: session, db_session
    method: query, scalar, scalars
    origin: memory-store
    what: a row read from a database
