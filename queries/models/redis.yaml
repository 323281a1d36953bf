# Redis and its relatives, and memcached.
packages: redis, valkey, aioredis, coredis, fakeredis, rediscluster, upstash_redis, django_redis, flask_redis, walrus,
  pymemcache, memcache, pylibmc, aiomcache

aliases:
  redis: valkey, aioredis, coredis, rediscluster, upstash_redis, redis.{asyncio, client, cluster, sentinel}
  redis.Redis: redis.{StrictRedis, Valkey, StrictValkey, RedisCluster, ValkeyCluster, StrictRedisCluster},
    fakeredis.**.Fake*Redis, flask_redis.FlaskRedis, walrus.{Database, Walrus}

returns:
  redis.Redis: redis.{, utils., Redis.}from_url,
    redis.{Redis.{from_pool, from_env, client}, create_redis, create_redis_pool},
    redis.Sentinel.{master_for, slave_for}, django_redis.get_redis_connection
  redis.Pipeline: redis.Redis.pipeline
  redis.PubSub: redis.Redis.pubsub

sources:
  - call: redis.Redis.{get, getdel, getex, getset, getrange, mget, __getitem__, keys, scan, scan_iter, execute_command,
      hget, hgetall, hmget, hvals, hkeys, hscan, hscan_iter, lrange, lindex, lpop, rpop, blpop, brpop, rpoplpush,
      brpoplpush, lmove, blmove, lmpop, blmpop, smembers, spop, srandmember, sscan, sscan_iter, sinter, sunion,
      zrange, zrevrange, zrangebyscore, zrevrangebyscore, zpopmin, zpopmax, bzpopmin, bzpopmax, zscan, zscan_iter,
      xread, xreadgroup, xrange, xrevrange, xclaim, xautoclaim, eval, evalsha, register_script.__call__,
      json.{get, mget}, ft.search}, redis.Pipeline.{get, hget, hgetall, **.execute}
    origin: memory-store
    what: a value read from Redis
  - call: redis.PubSub.{listen, get_message, parse_response}
    origin: memory-store
    what: a message published through Redis
  - call: "{pymemcache, memcache, pylibmc, aiomcache}.**.*Client.{get, gets, get_many, get_multi, multi_get}"
    origin: memory-store
    what: a value read from memcached

sinks:
  - reference: pymemcache.serde.{pickle_serde, PickleSerde, python_memcache_deserializer}
    format: pickle
    origin: memory-store
    what: a value read from memcached
    fix: Give the client a `serde` that writes JSON.
