"""pyftpdlib on loopback. Arguments: port, folder, password, TLS mode, certificate, rights, connections."""

import logging
import sys

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler, TLS_FTPHandler
from pyftpdlib.log import config_logging
from pyftpdlib.servers import FTPServer

port, folder, password, tls, certificate, rights, connections = sys.argv[1:]


class ImplicitHandler(TLS_FTPHandler):
    """Starts TLS before the greeting."""

    def handle(self):
        self.secure_connection(self.ssl_context)

    def handle_ssl_established(self):
        TLS_FTPHandler.handle(self)


handler = {"none": FTPHandler, "explicit": TLS_FTPHandler, "implicit": ImplicitHandler}[tls]
handler.authorizer = DummyAuthorizer()
handler.authorizer.add_user("user", password, folder, perm=rights)
handler.auth_failed_timeout = 0
handler.certfile = certificate
handler.tls_control_required = handler.tls_data_required = True

config_logging(level=logging.WARNING)
server = FTPServer(("127.0.0.1", int(port)), handler)
server.max_cons_per_ip = int(connections)
print("ready", flush=True)
server.serve_forever()
