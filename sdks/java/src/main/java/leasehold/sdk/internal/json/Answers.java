package leasehold.sdk.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Set;
import leasehold.model.Job;

/**
 * Reads the service's answers. The fields that hold users' JSON are kept as text, so that a value
 * which Java cannot read fails its own job and not the others in the answer.
 */
public final class Answers {
  private static final Set<String> USERS_JSON =
      Set.of("payload", "result", "progress", "checkpoint");
  private static final JsonFactory UNLIMITED =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private Answers() {}

  public static JsonNode read(String text) throws IOException {
    try (var parser = UNLIMITED.createParser(text.toCharArray())) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new JsonParseException(parser, "An answer is an object");
      }
      return value(parser, text);
    }
  }

  /** The text of a field that holds users' JSON. */
  public static String json(JsonNode answer, String field) {
    return answer.path(field).asText("null");
  }

  /** A job in an answer, as the generated client has it. */
  public static Job job(JsonNode answer) {
    ObjectNode job = answer.deepCopy();
    USERS_JSON.forEach(field -> job.putRawValue(field, Json.raw(json(answer, field))));
    return Codec.of(Job.class).read(Json.write(job), "job");
  }

  private static JsonNode value(JsonParser parser, String text) throws IOException {
    var nodes = JsonNodeFactory.instance;
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser, text);
      case START_ARRAY -> {
        var array = nodes.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(parser, text));
        }
        yield array;
      }
      case VALUE_STRING -> nodes.textNode(parser.getText());
      case VALUE_NUMBER_INT -> nodes.numberNode(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> nodes.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
      default -> nodes.nullNode();
    };
  }

  private static JsonNode object(JsonParser parser, String text) throws IOException {
    var object = JsonNodeFactory.instance.objectNode();
    // Metadata may have keys of any name, "payload" among them.
    boolean isMetadata = "metadata".equals(parser.currentName());
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      var name = parser.currentName();
      parser.nextToken();
      if (!isMetadata && USERS_JSON.contains(name)) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren().finishToken();
        object.put(name, text.substring(start, (int) parser.currentLocation().getCharOffset()));
      } else {
        object.set(name, value(parser, text));
      }
    }
    return object;
  }
}
