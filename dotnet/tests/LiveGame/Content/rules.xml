<XnaContent>
  <Asset Type="Data.Rules">
    <Lives>3</Lives>
    <Score>0</Score>
    <Monsters>
      <Item><Name>Bat</Name><Health>5</Health></Item>
    </Monsters>
  </Asset>
</XnaContent>
