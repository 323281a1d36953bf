# Calls that never return.
packages: builtins, sys, os, argparse, optparse, click, flask, werkzeug, flask_restful, bottle, sanic, grpc, streamlit

checks:
  exit: builtins.{exit, quit}, sys.exit, os.{_exit, abort}, {argparse.ArgumentParser, optparse.OptionParser}.{error, exit},
    click.{Context, get_current_context}.{fail, abort, exit}, {flask, flask_restful, bottle}.abort,
    flask_restful.{Api, Namespace}.abort, {werkzeug, sanic}.exceptions.abort, grpc.**.ServicerContext.{abort, abort_with_status},
    streamlit.stop
