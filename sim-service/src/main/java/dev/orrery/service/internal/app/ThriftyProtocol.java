package dev.orrery.service.internal.app;

import java.io.IOException;
import org.apache.coyote.Processor;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.collections.SynchronizedStack;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.SocketWrapperBase;

/**
 * HTTP that gives a processor to another connection only if it has never served an asynchronous
 * request.
 *
 * <p>When a stream's client leaves, Tomcat may take its processor back without telling any
 * listener. If another request got that processor, the stream's failing write would fail that
 * request too. So Tomcat's own cache is off. But a new processor costs more than a small request,
 * so those that are safe are kept here as Tomcat throws them away.
 */
public final class ThriftyProtocol extends Http11NioProtocol {
  private static final int MOST_KEPT = 200;

  private final SynchronizedStack<Processor> kept = new SynchronizedStack<>(MOST_KEPT, MOST_KEPT);

  private final class Marked extends Http11Processor {
    volatile boolean wentAsync;
    boolean registered;

    Marked() {
      super(ThriftyProtocol.this, ThriftyProtocol.this.getAdapter());
    }

    @Override
    public SocketState service(SocketWrapperBase<?> socket) throws IOException {
      try {
        return super.service(socket);
      } finally {
        if (isAsync()) {
          wentAsync = true;
        }
      }
    }
  }

  /** Tomcat makes it by its name. */
  public ThriftyProtocol() {
    ConnectionHandler<NioChannel> connections =
        new ConnectionHandler<>(this) {
          @Override
          protected void register(Processor processor) {
            if (processor instanceof Marked marked) {
              if (marked.registered) {
                return;
              }
              marked.registered = true;
            }
            super.register(processor);
          }

          @Override
          protected void unregister(Processor processor) {
            if (!(processor instanceof Marked marked && !marked.wentAsync && kept.push(marked))) {
              super.unregister(processor);
            }
          }
        };
    setHandler(connections);
    getEndpoint().setHandler(connections);
  }

  @Override
  public int getProcessorCache() {
    return 0;
  }

  @Override
  protected Processor createProcessor() {
    Processor used = kept.pop();
    return used != null ? used : new Marked();
  }
}
