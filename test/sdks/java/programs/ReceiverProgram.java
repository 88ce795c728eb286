import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import leasehold.sdk.push.Receiver;

/** The receiver under test. Its one argument holds its settings as JSON. */
final class ReceiverProgram {
  private ReceiverProgram() {}

  public static void main(String[] arguments) throws IOException {
    var settings = Wire.JSON.readTree(arguments[0]);
    var worker = Work.handlers().middleware(Spans.middleware(settings));
    Work.addBatch(worker);
    var secrets = settings.get("secrets").valueStream().map(JsonNode::asText);
    var receiver = Receiver.of(worker.build(), secrets.toArray(String[]::new));

    // Without an executor all jobs share one thread, which an interrupt left behind would break.
    var server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", receiver.httpHandler());
    server.start();
    System.out.println(server.getAddress().getPort());
  }
}
