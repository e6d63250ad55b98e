<?xml version="1.0" encoding="utf-8"?>
<XnaContent SaveLayout="1" SaveVersion="1">
  <Asset Type="Profile">
    <pilot>Player 1</pilot>
    <credits>1200</credits>
    <rank>Ace</rank>
    <played>PT1M30S</played>
    <high_scores Components="1">900 40</high_scores>
    <flying>#Resource1</flying>
    <hangar>
      <Item>#Resource2</Item>
      <Item>#Resource1</Item>
    </hangar>
  </Asset>
  <Resources>
    <Resource ID="#Resource1" Type="Fighter">
      <name>Wasp</name>
      <paint>FFC81E00</paint>
      <position>-3 8.5</position>
      <guns>2</guns>
    </Resource>
    <Resource ID="#Resource2" Type="Freighter">
      <name>Mule</name>
      <paint>FFC81E00</paint>
      <position>0 8.5</position>
      <cargo>
        <Item>ore</Item>
      </cargo>
    </Resource>
  </Resources>
</XnaContent>