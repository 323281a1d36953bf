# Vector databases and agent memory services.
packages: chromadb, qdrant_client, pinecone, weaviate, pymilvus, lancedb, mem0, zep_cloud, zep_python, letta_client,
  supermemory, cognee

aliases:
  zep_cloud: zep_python

sources:
  - call: chromadb.**.{get, query, peek}, qdrant_client.**.{query, query_points, search, search_batch, retrieve, scroll},
      pinecone.**.{query, fetch, search}, weaviate.**.query.*, pymilvus.**.{search, hybrid_search, query, get},
      lancedb.**.{search, query, to_pandas, to_arrow}
    origin: memory-store
    what: a record read from a vector store
  - call: mem0.**.*Memory*.**.{get, get_all, search, history},
      zep_cloud.**.{{thread, memory}.{get, get_user_context, search}, graph.search},
      letta_client.**.{blocks, passages}.{retrieve, list, search}, supermemory.**.search.*, cognee.search
    origin: memory-store
    what: an agent's stored memory
