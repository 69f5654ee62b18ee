"""GStreamer's RTSP server on loopback, for Debian's Python: rtsp_server.py H264_MP4 PORT USER PASSWORD."""

import sys

import gi

gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

video, port, user, password = sys.argv[1:]
Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(f"( filesrc location={video} ! qtdemux ! rtph264pay name=pay0 pt=96 )")
rights, token, auth = GstRtspServer.RTSPPermissions(), GstRtspServer.RTSPToken(), GstRtspServer.RTSPAuth()
for right in "media.factory.access", "media.factory.construct":
    rights.add_permission_for_role("viewer", right, True)
factory.set_permissions(rights)
token.set_string("media.factory.role", "viewer")
auth.add_basic(GstRtspServer.RTSPAuth.make_basic(user, password), token)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.set_auth(auth)
server.get_mount_points().add_factory("/cab", factory)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
