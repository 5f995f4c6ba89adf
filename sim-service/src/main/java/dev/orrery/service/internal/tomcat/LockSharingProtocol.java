package dev.orrery.service.internal.tomcat;

import dev.orrery.service.internal.streams.SocketLock;
import java.io.IOException;
import org.apache.coyote.Processor;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;

/**
 * Tomcat's NIO HTTP/1.1 protocol, extended to expose each socket's lock through {@link SocketLock}
 * so that streams can write under it.
 *
 * <p>Streams are written by Orrery's own threads. If such a write fails while Tomcat is working on
 * the same socket, Tomcat closes the socket without notifying any listener. It then counts the
 * request as open forever, so a graceful shutdown waits in vain. No Tomcat setting prevents that.
 * Tomcat may also recycle the request's objects for another request while the write is still
 * failing.
 */
public final class LockSharingProtocol extends Http11NioProtocol {
  /** Creates the protocol. Tomcat calls this by reflection. */
  public LockSharingProtocol() {}

  @Override
  protected Processor createProcessor() {
    return new Http11Processor(this, getAdapter()) {
      @Override
      public SocketState process(SocketWrapperBase<?> socket, SocketEvent event)
          throws IOException {
        SocketLock.set(socket.getLock());
        try {
          return super.process(socket, event);
        } finally {
          SocketLock.set(null);
        }
      }
    };
  }
}
