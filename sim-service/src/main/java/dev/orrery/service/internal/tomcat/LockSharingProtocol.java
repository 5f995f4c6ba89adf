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
 * Tomcat's usual HTTP, but it lets a stream write under the lock of its socket.
 *
 * <p>Streams are written by threads of our own. If such a write fails just while Tomcat is working
 * on the same socket, Tomcat closes it without telling any listener. It then counts the request as
 * open for ever, so a graceful shutdown waits in vain. It may also give the request's objects to
 * another request while the write is still failing. No setting prevents the former.
 */
public final class LockSharingProtocol extends Http11NioProtocol {
  /** Tomcat makes it by its name. */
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
