package leasehold.sdk.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.io.IOException;
import java.util.Set;

/** Refuses "NaN" and 1e999 for a double or float, which Jackson reads however strict it is set. */
final class FiniteReader extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;
  private static final Set<Class<?>> TYPES =
      Set.of(double.class, Double.class, float.class, Float.class);

  static final class Installer extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public JsonDeserializer<?> modifyDeserializer(
        DeserializationConfig config, BeanDescription type, JsonDeserializer<?> usual) {
      return TYPES.contains(type.getBeanClass()) ? new FiniteReader(usual) : usual;
    }
  }

  private FiniteReader(JsonDeserializer<?> usual) {
    super(usual);
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
    return new FiniteReader(usual);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    var value = super.deserialize(parser, context);
    if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
      throw MismatchedInputException.from(parser, handledType(), "Not finite");
    }
    return value;
  }
}
